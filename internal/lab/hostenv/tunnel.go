package hostenv

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/transport/spdy"

	"k8s-lab.local/awslab/internal/kube"
)

// tunnel leads from a loopback port to a pod. Each connection goes to the API server anew, so the port
// outlives a restart of the pod, which that of client-go's forwarder does not.
type tunnel struct {
	client               *kube.Client
	namespace, pod, port string
	// screen is optional.
	screen screen

	listener net.Listener
	stop     context.CancelFunc
}

// listen opens the port. It tells warn of each connection that fails.
func (t *tunnel) listen(ctx context.Context, warn func(string)) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	t.listener = listener
	// A program that has been told to stop may still need its database.
	ctx, t.stop = context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		for {
			local, err := t.listener.Accept()
			if err != nil {
				return
			}
			go func() {
				err := t.carry(ctx, local)
				if err != nil && ctx.Err() == nil {
					warn(fmt.Sprintf("cannot reach pod %s/%s: %s", t.namespace, t.pod, err))
				}
			}()
		}
	}()
	return nil
}

func (t *tunnel) address() (host, port string) {
	host, port, _ = net.SplitHostPort(t.listener.Addr().String())
	return host, port
}

func (t *tunnel) Close() error {
	t.stop()
	return t.listener.Close()
}

func (t *tunnel) carry(ctx context.Context, local net.Conn) error {
	defer local.Close()
	defer context.AfterFunc(ctx, func() { _ = local.Close() })()
	request := bufio.NewReader(local)
	if t.screen != nil && !t.screen(request, local) {
		return nil
	}
	transport, upgrader, err := spdy.RoundTripperFor(t.client.Config)
	if err != nil {
		return err
	}
	url := t.client.CoreV1().RESTClient().Post().
		Namespace(t.namespace).Resource("pods").Name(t.pod).SubResource("portforward").URL()
	connection, _, err := spdy.NewDialer(upgrader, &http.Client{Transport: transport}, http.MethodPost, url).
		Dial(portforward.PortForwardProtocolV1Name)
	if err != nil {
		return err
	}
	defer connection.Close()
	defer context.AfterFunc(ctx, func() { _ = connection.Close() })()

	// The protocol wants a stream for errors before the one for data.
	headers := http.Header{}
	headers.Set(corev1.PortHeader, t.port)
	headers.Set(corev1.PortForwardRequestIDHeader, "0")
	headers.Set(corev1.StreamType, corev1.StreamTypeError)
	faults, err := connection.CreateStream(headers)
	if err != nil {
		return err
	}
	go io.Copy(io.Discard, faults) //nolint:errcheck // the program sees its connection end
	headers.Set(corev1.StreamType, corev1.StreamTypeData)
	remote, err := connection.CreateStream(headers)
	if err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(remote, request)
		_ = remote.Close()
	}()
	_, _ = io.Copy(local, remote)
	return nil
}
