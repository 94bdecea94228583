# The service, or any other command: docker run --rm -v .:/data trunglap index articles.jsonl
FROM python:3.14-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends tesseract-ocr tesseract-ocr-vie \
    && rm -rf /var/lib/apt/lists/*

ARG EXTRAS=aws,corpus,ocr,serve
RUN --mount=target=/source \
    pip install --no-cache-dir --only-binary :all: --constraint /source/constraints.txt "/source[${EXTRAS}]"

RUN useradd --uid 1000 --create-home trunglap && install --directory --owner trunglap /data
USER trunglap
WORKDIR /data
# Builds the segmentation tables and compiles the main loops now, so that no start waits for them.
RUN python -c "import trunglap; text = 'Giá xăng giảm từ chiều nay. ' * 5000; trunglap.compare(text, text + 'Hết.')"

EXPOSE 8000
ENTRYPOINT ["trunglap"]
# It refuses to start without TRUNGLAP_TOKEN.
CMD ["serve", "--host", "0.0.0.0"]
