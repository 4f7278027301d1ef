FROM python:3.12-slim-bookworm

# Kaleido draws figures with Chromium.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends chromium fonts-liberation \
 && rm -rf /var/lib/apt/lists/*

ENV PATH=/opt/cegn/venv/bin:$PATH \
    NUMBA_CACHE_DIR=/opt/cegn/kernels \
    CEGN_DATA_DIR=/data \
    CEGN_HOST=0.0.0.0

COPY . /opt/cegn/source
RUN python3 -m venv /opt/cegn/venv \
 && pip install --no-cache-dir --constraint /opt/cegn/source/requirements-dev.txt "/opt/cegn/source[anndata,celery,figures,motifs,vst]" \
 && useradd --create-home --uid 10001 cegn \
 && install -d --owner cegn --mode 700 /data /opt/cegn/kernels

USER cegn
RUN cegn compile

VOLUME /data
EXPOSE 8050
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8050/healthz', timeout=5)"]
CMD ["cegn", "serve"]
