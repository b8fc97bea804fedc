# Two images; docs/reference/hosts.md says which to take.
#   docker build --target server .    the Minecraft server with `tasidecar wrap` around it
#   docker build .                    the sidecar alone
ARG SERVER_IMAGE=itzg/minecraft-server:latest

FROM golang:1.26 AS build
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /out/tasidecar ./cmd/tasidecar && mkdir /out/empty

FROM ${SERVER_IMAGE} AS server
COPY --from=build /out/tasidecar /usr/local/bin/tasidecar
# A volume on this folder takes its owner from here.
COPY --from=build --chown=1000:1000 /out/empty /data/sidecar-data
# The image runs this after it has written server.properties.
ENV SERVER_RUNNER="tasidecar wrap -- mc-server-runner"

FROM alpine:3 AS sidecar
COPY --from=build /out/tasidecar /usr/local/bin/tasidecar
RUN mkdir /sidecar && chown 1000:1000 /sidecar
USER 1000:1000
WORKDIR /sidecar
EXPOSE 25565
ENTRYPOINT ["tasidecar"]
CMD ["run"]
