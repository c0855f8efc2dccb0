package gateway

import (
	"context"
	"errors"
	"flag"
	"log"
	"net/http"
	"net/url"
	"slices"
	"time"

	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/iam"
)

// Command makes the awslab binary the gateway, as on the embedded cluster.
const Command = "lab-gateway"

// Main is the gateway in a cluster. It keeps its calls in memory, and serves them at trace.Path.
func Main(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("gateway", flag.ContinueOnError)
	listen := flags.String("listen", "", "the address to serve, such as :4567")
	emulator := flags.String("emulator", "", "the URL of the emulator")
	mode := flags.String("iam", iam.Enforce, "enforce, report or off")
	if err := flags.Parse(args); err != nil {
		return err
	}
	target, err := url.Parse(*emulator)
	if err != nil || target.Host == "" || *listen == "" || !slices.Contains(iam.Modes(), *mode) {
		return errors.New("the gateway needs --listen ADDRESS, --emulator URL, and --iam enforce, report or off")
	}
	calls := trace.NewMemory()
	gateway := New(Options{Emulator: target, KeepHost: true, Mode: *mode, Record: calls.Add})
	server := &http.Server{Addr: *listen, ReadHeaderTimeout: time.Minute}
	// A ServeMux would redirect an object's key that has two slashes in a row.
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == trace.Path {
			calls.ServeHTTP(w, r)
			return
		}
		gateway.ServeHTTP(w, r)
	})
	ended := make(chan error, 1)
	go func() { ended <- server.ListenAndServe() }()
	log.Printf("awslab's gateway leads from %s to %s, with iam: %s", *listen, target, *mode)
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		// Calls end when the emulator does, which is stopped at the same time.
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}
