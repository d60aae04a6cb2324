FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/dreamtable \
    && /opt/dreamtable/bin/pip install --no-cache-dir -c constraints.txt ".[postgres]"

FROM python:3.13-slim
COPY --from=build /opt/dreamtable /opt/dreamtable
RUN useradd --uid 10001 --no-create-home --home-dir /data dreamtable \
    && install -d -o dreamtable -g dreamtable -m 700 /data
# The SQLite file and the backups go in /data/dreamtable. A /data/config.toml is read if it exists.
ENV PATH=/opt/dreamtable/bin:$PATH \
    XDG_DATA_HOME=/data \
    DREAMTABLE_HEALTH_PORT=8080
USER 10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.environ['DREAMTABLE_HEALTH_PORT'])); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["dreamtable"]
CMD ["run"]
