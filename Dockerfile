FROM node:22-bookworm-slim AS build
WORKDIR /vera
COPY . .
RUN npm ci \
  && npm ci --ignore-scripts --omit=dev --workspace @vera/server

FROM node:22-bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates chromium fonts-liberation tini \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node -m 700 /data
COPY --from=build /vera/node_modules /vera/node_modules
COPY --from=build /vera/packages /vera/packages
ENV PATH=/vera/node_modules/.bin:$PATH VERA_BROWSER=/usr/bin/chromium VERA_HOST=0.0.0.0 VERA_PORT=4800 VERA_DATA_DIR=/data
USER node
WORKDIR /data
VOLUME /data
EXPOSE 4800
HEALTHCHECK --start-period=60s CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.VERA_PORT}/readyz`).then((it) => process.exit(it.ok ? 0 : 1))"]
# tini reaps the processes that browsers leave.
ENTRYPOINT ["tini", "--", "vera-server"]
