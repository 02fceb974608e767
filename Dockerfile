ARG GO_IMAGE=golang:1.26
# The base has a shell, which deploy/kubernetes-verify.yaml needs, and the public CA certificates.
ARG BASE_IMAGE=alpine:3

FROM $GO_IMAGE AS build
ARG VERSION=dev
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.release=$VERSION" -o /rowtally ./cmd/rowtally

FROM $BASE_IMAGE
COPY --from=build /rowtally /usr/local/bin/rowtally
USER 65532:65532
ENTRYPOINT ["/usr/local/bin/rowtally"]
