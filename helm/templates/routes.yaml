{{- $name := include "flagfall.name" . }}
{{- if .Values.ingress.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "flagfall.metadata" (list . "public") | nindent 2 }}
  annotations:
    {{- merge (dict) .Values.ingress.annotations (dict "nginx.org/websocket-services" (print $name "-gateway," $name "-fanout")) | toYaml | nindent 4 }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - {hosts: {{ include "flagfall.hosts" $ }}, secretName: {{ quote . }}}
  {{- end }}
  rules:
    {{- range include "flagfall.hosts" . | fromJsonArray }}
    - host: {{ quote . }}
      http:
        paths:
          - {path: /ws/watch, pathType: Prefix, backend: {service: {name: {{ $name }}-fanout, port: {name: http}}}}
          - {path: /, pathType: Prefix, backend: {service: {name: {{ $name }}-gateway, port: {name: http}}}}
    {{- end }}
{{- end }}
{{- if .Values.httpRoute.enabled }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  {{- include "flagfall.metadata" (list . "public") | nindent 2 }}
spec:
  parentRefs: {{ toJson .Values.httpRoute.parentRefs }}
  hostnames: {{ include "flagfall.hosts" . }}
  rules:
    # A timeout of zero is none: a socket lasts as long as its games.
    - matches: [{path: {type: PathPrefix, value: /ws/watch}}]
      backendRefs: [{name: {{ $name }}-fanout, port: 80}]
      timeouts: {request: 0s}
    - matches: [{path: {type: PathPrefix, value: /}}]
      backendRefs: [{name: {{ $name }}-gateway, port: 80}]
      timeouts: {request: 0s}
{{- end }}
