# From the repository's root: docker build --file deploy/Dockerfile --tag patternhall .
FROM python:3.14-slim-trixie AS base

FROM base AS build
# "[cluster]" adds the drivers for PostgreSQL and Redis.
ARG EXTRAS=""
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY engine engine
COPY protocol protocol
COPY ai_workers ai_workers
COPY server server
RUN python -m venv /opt/patternhall \
    && /opt/patternhall/bin/pip install --no-cache-dir --constraint constraints.txt ".${EXTRAS}"

FROM base
RUN useradd --uid 10001 --user-group --no-create-home patternhall \
    && install --directory --owner patternhall --group patternhall --mode 700 /data
COPY --from=build /opt/patternhall /opt/patternhall
ENV PATH=/opt/patternhall/bin:$PATH
ENV PATTERNHALL_HOST=0.0.0.0
ENV PATTERNHALL_PORT=8080
# A folder within the volume, so that it can be moved aside for a restore.
ENV PATTERNHALL_DATA=/data/live
USER 10001:10001
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
    CMD ["python", "-ISc", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['PATTERNHALL_PORT'])); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["patternhall"]
CMD ["serve"]
