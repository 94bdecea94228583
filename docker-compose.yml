# One Elasticsearch node: docker compose up --wait, then --store http://localhost:9200
# With the service on port 8000: TRUNGLAP_TOKEN=... docker compose up --wait serve
# The node has no password and the service no TLS, so both listen on this machine only.
services:
  elasticsearch:
    image: elasticsearch:9.1.4
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    ports:
      - 127.0.0.1:9200:9200
    volumes:
      - data:/usr/share/elasticsearch/data
    healthcheck:
      test: ["CMD", "curl", "--silent", "--fail", "http://localhost:9200/_cluster/health?wait_for_status=yellow&timeout=4s"]
      interval: 5s
      timeout: 5s
      retries: 36

  serve:
    profiles: [serve]
    build: .
    depends_on:
      elasticsearch:
        condition: service_healthy
    environment:
      TRUNGLAP_STORE: http://elasticsearch:9200
      TRUNGLAP_INDEX: ${TRUNGLAP_INDEX:-trunglap}
      TRUNGLAP_TOKEN: ${TRUNGLAP_TOKEN:-}
    ports:
      - 127.0.0.1:8000:8000
    stop_grace_period: 30s
    healthcheck:
      test: ["CMD", "python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/health')"]
      interval: 10s
      timeout: 10s
      start_period: 60s

volumes:
  data:
