// Package metrics serves a running sync's state to Prometheus and to health checks.
package metrics

import (
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/rowtally/rowtally/engine/status"
)

// Serve answers on the address until the server is closed. The server's Addr is the address in use.
func Serve(address string, latest func() status.Report) (*http.Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		prometheus.CollectorFunc(func(to chan<- prometheus.Metric) { collect(latest(), to) }))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.Handle("GET /healthz", check(latest, func(p status.Phase) bool { return p != status.Retrying && p != status.Stopped }))
	mux.Handle("GET /readyz", check(latest, func(p status.Phase) bool { return p == status.Following }))
	server := &http.Server{Addr: listener.Addr().String(), Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // it returns when the server is closed
	return server, nil
}

func check(latest func() status.Report, good func(status.Phase) bool) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		phase := latest().Phase
		if !good(phase) {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		fmt.Fprintln(w, phase)
	}
}

var (
	phases = []status.Phase{status.Starting, status.Standby, status.Copying, status.Indexing, status.Following, status.Retrying, status.Stopped}

	runPhase   = prometheus.NewDesc("rowtally_phase", "1 for the phase that the run is in.", []string{"phase"}, nil)
	retries    = prometheus.NewDesc("rowtally_retries_total", "Retries after a lost connection or a lock conflict.", nil, nil)
	tablePhase = prometheus.NewDesc("rowtally_table_phase", "1 for the phase that a table is in.", []string{"source", "target", "phase"}, nil)
)

var tableMetrics = []struct {
	desc  *prometheus.Desc
	kind  prometheus.ValueType
	value func(status.Table) float64
}{
	{perTable("rows", "Source rows that the target stands for."), prometheus.GaugeValue, func(t status.Table) float64 { return float64(t.Rows) }},
	{perTable("estimated_rows", "The source's estimate of its rows."), prometheus.GaugeValue, func(t status.Table) float64 { return float64(t.EstimatedRows) }},
	{perTable("hidden_rows", "Rows hidden by a newer one with the same upsert key."), prometheus.GaugeValue, func(t status.Table) float64 { return float64(t.Hidden) }},
	{perTable("lag_seconds", "Age of the last applied transaction; 0 when caught up."), prometheus.GaugeValue, func(t status.Table) float64 { return t.Lag.Seconds() }},
	{perTable("copied_rows_total", "Rows that this run copied."), prometheus.CounterValue, func(t status.Table) float64 { return float64(t.Copied) }},
	{perTable("changes_total", "Row changes that this run applied."), prometheus.CounterValue, func(t status.Table) float64 { return float64(t.Changes) }},
}

func perTable(name, help string) *prometheus.Desc {
	return prometheus.NewDesc("rowtally_"+name, help, []string{"source", "target"}, nil)
}

func collect(report status.Report, to chan<- prometheus.Metric) {
	for _, phase := range phases {
		value := 0.0
		if phase == report.Phase {
			value = 1
		}
		to <- prometheus.MustNewConstMetric(runPhase, prometheus.GaugeValue, value, string(phase))
	}
	to <- prometheus.MustNewConstMetric(retries, prometheus.CounterValue, float64(report.Retries))
	for _, table := range report.Tables {
		source, target := table.Source.String(), table.Target.String()
		to <- prometheus.MustNewConstMetric(tablePhase, prometheus.GaugeValue, 1, source, target, string(table.Phase))
		for _, m := range tableMetrics {
			to <- prometheus.MustNewConstMetric(m.desc, m.kind, m.value(table), source, target)
		}
	}
}
