# `make image` builds this. The result runs as a user without rights, has no shell, and writes to no file unless it
# runs standalone, which keeps its data in the volume /data.

FROM --platform=$BUILDPLATFORM docker.io/library/node:22-trixie-slim AS client
WORKDIR /src/services/web
COPY services/web/package.json services/web/package-lock.json ./
RUN npm ci --include=dev --ignore-scripts --no-audit --no-fund
COPY libs/api/openapi.json /src/libs/api/
COPY services/web ./
RUN npm run build

FROM docker.io/library/rust:1.95-trixie AS server
WORKDIR /src
COPY . .
COPY --from=client /src/services/web/dist /client
RUN --mount=type=cache,target=/usr/local/cargo/registry --mount=type=cache,target=/src/target,sharing=locked \
    FLAGFALL_WEB_DIST=/client cargo build --locked --release --package flagfall --package flagfall-loadtest \
    && install -D --strip --target-directory /image/usr/local/bin target/release/flagfall target/release/flagfall-loadtest
RUN apt-get update && apt-get install --yes --no-install-recommends stockfish \
    && install -D --target-directory /image/usr/local/bin /usr/games/stockfish \
    && install -D --mode 644 --target-directory /image/usr/share/doc/stockfish /usr/share/doc/stockfish/copyright
# The base has its authorities in one file only, which SSL_CERT_FILE would take the place of.
RUN install -D --mode 644 --target-directory /image/usr/share/authorities /etc/ssl/certs/*.0 \
    && install -D --mode 644 --target-directory /image/usr/share/doc/flagfall LICENSE \
    && mkdir /data

FROM gcr.io/distroless/cc-debian13:nonroot
LABEL org.opencontainers.image.title=flagfall org.opencontainers.image.licenses=GPL-3.0-or-later
COPY --from=server /image /
COPY --from=server --chown=65532:65532 /data /data
VOLUME ["/data"]
USER 65532:65532
ENV SSL_CERT_DIR=/usr/share/authorities
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/flagfall"]
CMD ["standalone", "--listen=0.0.0.0:8080", "--data-dir=/data"]
