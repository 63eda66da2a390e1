FROM node:22-slim AS pyodide
WORKDIR /pyodide
RUN npm pack --silent pyodide@314.0.8

FROM python:3.13-slim

ENV PYTHONUNBUFFERED=1 XDG_CACHE_HOME=/var/cache
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY tracker tracker
COPY projections projections
COPY api api
RUN python -m pip install --no-cache-dir --disable-pip-version-check .
# This leaves Pyodide in the cache, from which the server makes /verifier.html with no network.
COPY --from=pyodide /pyodide/ ./
RUN reckon verifier --package pyodide-*.tgz --output verifier.html && rm verifier.html pyodide-*.tgz
RUN useradd --uid 10001 --no-create-home reckon && install -d -o reckon -m 700 /data

USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=10s --start-period=20s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["reckon", "serve", "--host", "0.0.0.0", "--port", "8000", "--data", "/data"]
