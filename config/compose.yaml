# One OpenSearch node for symptomine, on this machine only:
#   docker compose -f config/compose.yaml up -d --wait
#   export SYMPTOMINE_INDEX=http://127.0.0.1:9200/symptomine
# It has no password. Before other machines may reach it, switch its security on: docs/cluster.md.
services:
  opensearch:
    image: opensearchproject/opensearch:3.5.0
    environment:
      discovery.type: single-node
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      DISABLE_SECURITY_PLUGIN: "true"
      OPENSEARCH_JAVA_OPTS: -Xms2g -Xmx2g
    ports:
      - 127.0.0.1:9200:9200
    volumes:
      - data:/usr/share/opensearch/data
    ulimits:
      nofile: 65536
    healthcheck:
      test: ["CMD", "curl", "-sf", "http://localhost:9200/_cluster/health?wait_for_status=yellow"]
      interval: 5s
      retries: 30
    restart: unless-stopped
volumes:
  data:
