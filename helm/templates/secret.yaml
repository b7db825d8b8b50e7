{{- $wanted := dict
  "admin-token" (empty .Values.adminToken)
  "cluster-token" (empty .Values.clusterToken)
  "postgres-password" .Values.trial.enabled }}
{{- if has true (values $wanted) }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace (print (include "flagfall.name" .) "-generated")).data | default dict }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "flagfall.metadata" (list . "generated") | nindent 2 }}
data:
  {{- range $key, $isWanted := $wanted }}
  {{- if $isWanted }}
  {{ $key }}: {{ get $kept $key | default (randAlphaNum 40 | b64enc) | quote }}
  {{- end }}
  {{- end }}
{{- end }}
