{{- if dig "certManager" "enabled" false (.Values.clusterTls | default dict) }}
{{- $name := include "flagfall.name" . }}{{ $issuer := .Values.clusterTls.certManager.issuerRef }}
{{- if not $issuer }}
{{- /* An authority of the release's own, so that no other workload's certificate opens a shard. */}}
{{- $issuer = dict "name" (print $name "-authority") }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "flagfall.metadata" (list . "tls" "self-signed") | nindent 2 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "flagfall.metadata" (list . "tls" "authority") | nindent 2 }}
spec:
  isCA: true
  commonName: {{ $name }}-authority
  secretName: {{ $name }}-authority
  duration: 87600h
  # Pods get a renewed certificate one by one. With the same key, the old authority and the new vouch for the same.
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {name: {{ $name }}-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "flagfall.metadata" (list . "tls" "authority") | nindent 2 }}
spec:
  ca: {secretName: {{ $name }}-authority}
{{- end }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "flagfall.metadata" (list . "tls") | nindent 2 }}
spec:
  secretName: {{ include "flagfall.tlsSecret" . }}
  # Shards are dialled by their pods' addresses, so callers check this name instead.
  dnsNames: [{{ .Values.clusterTls.name | default "flagfall" | quote }}]
  usages: [digital signature, server auth, client auth]
  privateKey: {algorithm: ECDSA, size: 256, encoding: PKCS8, rotationPolicy: Always}
  issuerRef: {{ toJson $issuer }}
{{- end }}
