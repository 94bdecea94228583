"""The jobs, each written once over the Store protocol."""
