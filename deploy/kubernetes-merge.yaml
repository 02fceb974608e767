# Joins the shards of kubernetes-verify.yaml. This job succeeds only if the verdict is "equal".
apiVersion: batch/v1
kind: Job
metadata:
  name: rowtally-merge
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      securityContext: {runAsNonRoot: true, fsGroup: 65532}
      containers:
        - name: merge
          image: rowtally:dev
          command: [sh, -c]
          args:
            # The shards are used once, so that a later merge cannot take them for its own.
            - |
              trap 'rm -f /reports/shard-*.json' EXIT
              rowtally merge /reports/shard-*.json --report /reports/verdict.json --report /reports/verdict.html
          volumeMounts:
            - {name: reports, mountPath: /reports}
      volumes:
        - name: reports
          persistentVolumeClaim: {claimName: rowtally-reports}
