// This composition function makes a queue with the arguments in its input. Its tag says if it sees the machine's files.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"os"

	fn "github.com/crossplane/crossplane/v2/proto/fn/v1"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/structpb"
)

type function struct {
	fn.UnimplementedFunctionRunnerServiceServer
}

func (function) RunFunction(_ context.Context, request *fn.RunFunctionRequest) (*fn.RunFunctionResponse, error) {
	_, err := os.Stat("/etc/passwd")
	arguments := request.GetInput().AsMap()["arguments"].(map[string]any)
	arguments["tags"] = map[string]any{"confined": fmt.Sprint(err != nil)}
	queue, err := structpb.NewStruct(map[string]any{
		"apiVersion": "sqs.aws.m.upbound.io/v1beta1", "kind": "Queue", "spec": map[string]any{"forProvider": arguments},
	})
	return &fn.RunFunctionResponse{Desired: &fn.State{Resources: map[string]*fn.Resource{"queue": {Resource: queue}}}}, err
}

func main() {
	address := flag.String("address", ":9443", "")
	flag.Bool("insecure", false, "")
	flag.Parse()
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		log.Fatal(err)
	}
	log.SetFlags(0)
	log.Print(listener.Addr())
	server := grpc.NewServer()
	fn.RegisterFunctionRunnerServiceServer(server, function{})
	log.Fatal(server.Serve(listener))
}
