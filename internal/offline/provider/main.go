// Package provider is the stand-in for the AWS provider family: one generic
// reconciler over terraform-provider-aws, driven by a table.
package provider

import (
	"context"
	"flag"
	"log/slog"
	"os"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/statemetrics"
	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"k8s-lab.local/awslab/internal/offline/provider/table"
	"k8s-lab.local/awslab/internal/offline/provider/terraform"
)

// Command is the hidden command of awslab that a provider pod runs.
const Command = "stand-in-provider"

// The variables that a package's image sets. The images that a lab has stored keep these names.
const (
	EnvService   = "STAND_IN_SERVICE"
	EnvTerraform = "STAND_IN_ENGINE"
	EnvSchemas   = "STAND_IN_SCHEMAS"
)

// Family is the service of the package that has the config kinds.
const Family = "family"

// The emulator answers one call at a time. More work at once would only make each call wait until it timed out,
// and fill the pod's memory.
const (
	// maxWorkers limits the reconciles of one kind.
	maxWorkers = 10
	// maxOperations limits the creates, updates and deletes of one service. Most of their time is spent waiting.
	maxOperations = 100
)

type provider struct {
	manager.Manager
	poll        time.Duration
	workers     int
	defaultTags bool
	pool        *pool
	operations  chan struct{}
	timings     *managed.MRMetricRecorder
	counts      *statemetrics.MRStateMetrics
}

// Main runs one package's controllers. It takes the real provider's flags.
func Main(ctx context.Context, args []string) error {
	p := &provider{timings: managed.NewMRMetricRecorder(), counts: statemetrics.NewMRStateMetrics()}
	flags := flag.NewFlagSet(Command, flag.ContinueOnError)
	flags.DurationVar(&p.poll, "poll", 10*time.Minute, "how often to check for drift")
	flags.IntVar(&p.workers, "max-reconcile-rate", 100, "reconciles at once")
	skipTags := flags.Bool("skip-default-tags", false, "add no crossplane-* tags")
	debug := flags.Bool("debug", false, "log more")
	if err := flags.Parse(args); err != nil {
		return err
	}
	p.defaultTags, p.workers = !*skipTags, min(p.workers, maxWorkers)
	options := &slog.HandlerOptions{}
	if *debug {
		options.Level = slog.LevelDebug
	}
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, options)))
	log.SetLogger(logr.FromSlogHandler(slog.Default().Handler()))
	service := os.Getenv(EnvService)
	slog.Info("this is awslab's stand-in for the AWS provider", "service", service)

	config, err := rest.InClusterConfig()
	if err != nil {
		return err
	}
	config.QPS, config.Burst, config.WarningHandler = -1, 0, rest.NoWarnings{}
	scheme := runtime.NewScheme()
	if err := corev1.AddToScheme(scheme); err != nil {
		return err
	}
	p.Manager, err = manager.New(config, manager.Options{
		Scheme: scheme, HealthProbeBindAddress: ":8081", GracefulShutdownTimeout: new(time.Second),
		Client:        client.Options{Cache: &client.CacheOptions{Unstructured: true}},
		WebhookServer: webhook.NewServer(webhook.Options{CertDir: os.Getenv("TLS_SERVER_CERTS_DIR")}),
	})
	if err != nil {
		return err
	}
	for _, add := range []func(string, healthz.Checker) error{p.AddHealthzCheck, p.AddReadyzCheck} {
		if err := add("ping", healthz.Ping); err != nil {
			return err
		}
	}
	if service == Family {
		err = p.setupConfigs()
	} else {
		err = p.setupService(service)
	}
	if err != nil {
		return err
	}
	return p.Start(ctx)
}

func (p *provider) setupService(service string) error {
	schemas, err := terraform.ReadSchemas(os.Getenv(EnvSchemas))
	if err != nil {
		return err
	}
	p.pool = newPool(p.poll, func(ctx context.Context, settings map[string]any) (process, error) {
		return terraform.Start(ctx, os.Getenv(EnvTerraform), schemas, settings)
	})
	p.operations = make(chan struct{}, maxOperations)
	metrics.Registry.MustRegister(p.timings, p.counts)
	var kinds []*kind
	for _, row := range table.Rows(service) {
		schema := schemas.Resource(row.TerraformType())
		for _, scope := range []bool{false, true} {
			kinds = append(kinds, &kind{provider: p, Row: row, gvk: row.Kind.GVK(scope), namespaced: scope, schema: schema,
				fields: row.Fields(schema)})
		}
	}
	p.GetWebhookServer().Register("/convert", converter(kinds))
	return p.Add(manager.RunnableFunc(func(ctx context.Context) error { return p.safeStart(ctx, kinds) }))
}

// safeStart starts each kind's controller once the kind has been activated.
func (p *provider) safeStart(ctx context.Context, waiting []*kind) error {
	api, err := metadata.NewForConfig(p.GetConfig())
	for pause := 500 * time.Millisecond; err == nil && len(waiting) > 0; pause = min(pause*3/2, 2*time.Second) {
		var still []*kind
		for _, k := range waiting {
			if !k.served(ctx, api) {
				still = append(still, k)
			} else if err := k.start(); err != nil {
				return err
			}
		}
		waiting = still
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pause):
		}
	}
	return err
}
