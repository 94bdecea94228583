"""Following an OAI-PMH repository, as DSpace and OJS offer one."""
