# One image for all five services. Build it from the project's root: docker build -f deploy/Dockerfile -t tripgraph .
FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/tripgraph \
    && /opt/tripgraph/bin/pip install --no-cache-dir --constraint /source/constraints.txt '/source[tracing]'

FROM python:3.11-slim-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libharfbuzz-subset0 libpango-1.0-0 libpangoft2-1.0-0 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /tmp --no-create-home tripgraph \
    && install --directory --owner tripgraph --mode 700 /data
COPY --from=build /opt/tripgraph /opt/tripgraph
ENV PATH=/opt/tripgraph/bin:$PATH TRIPGRAPH_HOME=/data TRIPGRAPH_LOG_LEVEL=info
USER 10001
VOLUME /data
EXPOSE 8080 50051
ENTRYPOINT ["tripgraph"]
CMD ["serve", "--host", "0.0.0.0"]
