# Verifies one database in four pods. docs/operating.md has the commands.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: rowtally-reports
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: rowtally-verify
spec:
  completionMode: Indexed
  completions: 4 # the N of --shard below
  parallelism: 4
  backoffLimitPerIndex: 2
  template:
    spec:
      restartPolicy: Never
      securityContext: {runAsNonRoot: true, fsGroup: 65532}
      containers:
        - name: verify
          image: rowtally:dev # built from the Dockerfile, and pushed to your registry
          envFrom:
            - secretRef: {name: rowtally} # ROWTALLY_SOURCE and ROWTALLY_TARGET
          command: [sh, -c]
          args:
            # A difference (exit 1) is a result for the merge to report. Only exit 2 is retried.
            - |
              shard=$(expr "$JOB_COMPLETION_INDEX" + 1)
              rowtally verify --shard "$shard/4" --log-format json --report "/reports/shard-$shard.json" || [ $? -eq 1 ]
          resources:
            requests: {cpu: "1", memory: 512Mi}
          volumeMounts:
            - {name: reports, mountPath: /reports}
      volumes:
        - name: reports
          persistentVolumeClaim: {claimName: rowtally-reports}
