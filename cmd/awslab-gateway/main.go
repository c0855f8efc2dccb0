// The gateway in front of a lab's emulator, for the image that awslab:localstack.gatewayImage names.
package main

import (
	"context"
	"log"
	"os"
	"os/signal"
	"syscall"

	"k8s-lab.local/awslab/internal/gateway"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := gateway.Main(ctx, os.Args[1:])
	stop()
	if err != nil {
		log.Fatal(err)
	}
}
