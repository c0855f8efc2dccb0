package node

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/offline/images"
	"k8s-lab.local/awslab/internal/offline/tools"
	"k8s-lab.local/awslab/internal/run"
)

// Main is the node's first process.
func Main(ctx context.Context, args []string) error {
	if len(args) != 2 || os.Getpid() != 1 {
		return errors.New("only `awslab up` runs this command")
	}
	if args[0] == "enter" {
		return enter(args[1])
	}
	var state State
	if err := lab.ReadJSON(filepath.Join(args[1], "node.json"), &state); err != nil {
		return err
	}
	signal.Ignore(syscall.SIGHUP)
	syscall.Umask(0o022)
	targets := map[int]string{fdAPI: Address + ":6443", fdIngress: fmt.Sprintf("%s:%d", Address, driver.NodePort)}
	for fd, target := range targets {
		if err := forward(ctx, fd, target); err != nil {
			return err
		}
	}
	if err := isolate(state.Spec); err != nil {
		return err
	}
	if err := seal(ctx); err != nil {
		return err
	}
	go reap()
	s := &supervisor{pids: map[string]int{}}
	defer s.stop()
	if err := boot(ctx, s, state.Spec); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}

// forward serves a socket of the machine from an address inside the node.
func forward(ctx context.Context, fd int, target string) error {
	file := os.NewFile(uintptr(fd), target)
	defer file.Close()
	listener, err := net.FileListener(file)
	if err != nil {
		return err
	}
	pipe := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.(*net.TCPConn).CloseWrite()
	}
	go func() {
		for {
			outside, err := listener.Accept()
			if err != nil {
				time.Sleep(100 * time.Millisecond)
				continue
			}
			go func() {
				defer outside.Close()
				inside, err := new(net.Dialer).DialContext(ctx, "tcp", target)
				if err != nil {
					return
				}
				defer inside.Close()
				go pipe(inside, outside)
				pipe(outside, inside)
			}()
		}
	}()
	return nil
}

func report(status string) {
	log.Print(status)
	_ = lab.WriteFile(nodeDir+"/"+statusFile, []byte(status))
}

func boot(ctx context.Context, s *supervisor, spec Spec) error {
	bin := func(name string) string { return tools.Kubernetes.Path("bin", name) }
	as := func(name string) string { return "--kubeconfig=" + pki + "/" + name + ".conf" }
	path := []string{os.Getenv("PATH"), tools.Runtime.Path("usr/bin"), tools.Runtime.Path("usr/sbin")}
	if err := os.Setenv("PATH", strings.Join(path, ":")); err != nil {
		return err
	}
	report("writing settings")
	if err := writeSettings(ctx); err != nil {
		return err
	}
	var pushed errgroup.Group
	pushed.Go(func() error { return serveImages(ctx, spec) })
	s.start(tools.Etcd.Path("etcd"), "--data-dir="+nodeDir+"/data/etcd", "--log-level=warn",
		"--heartbeat-interval=20", "--election-timeout=100",
		"--listen-client-urls="+etcdURL, "--advertise-client-urls="+etcdURL,
		"--listen-peer-urls=http://127.0.0.1:2380")
	s.start("containerd", "--config="+etc+"/containerd.toml")
	if err := certificates(ctx, bin("kubeadm")); err != nil {
		return err
	}

	if err := setBindingsAside(ctx); err != nil {
		return err
	}

	report("starting the API server")
	s.start(bin("kube-apiserver"), apiServerFlags()...)
	client, err := kube.Connect(pki+"/super-admin.conf", "kubernetes-super-admin@kubernetes")
	if err != nil {
		return err
	}
	err = kube.Poll(ctx, 2*time.Minute, func(ctx context.Context) error { return prepare(ctx, client) })
	if err != nil {
		return err
	}
	if err := restoreBindings(ctx, client); err != nil {
		return err
	}
	// The command that started the node waits for this too, and reports a failure.
	go describeKinds(ctx, client) //nolint:errcheck // see above
	err = kube.Poll(ctx, 2*time.Minute, func(ctx context.Context) error { return renewPods(ctx, client) })
	if err := errors.Join(err, pushed.Wait()); err != nil {
		return err
	}

	report("starting the kubelet")
	started := time.Now()
	s.start(bin("kubelet"), as("kubelet"), "--config="+etc+"/kubelet.yaml", "--hostname-override="+hostname,
		"--node-ip="+Address, "--housekeeping-interval=1m")
	s.start(bin("kube-controller-manager"), as("controller-manager"), "--leader-elect=false",
		"--secure-port=0", "--use-service-account-credentials",
		"--service-account-private-key-file="+pki+"/sa.key", "--root-ca-file="+pki+"/ca.crt",
		"--flex-volume-plugin-dir=/var/lib/kubelet/flex",
		"--kube-api-qps=200", "--kube-api-burst=400")
	s.start(bin("kube-scheduler"), as("scheduler"), "--leader-elect=false", "--secure-port=0")
	s.start(bin("kube-proxy"), as("super-admin"), "--hostname-override="+hostname, "--cluster-cidr="+podRange,
		"--conntrack-max-per-core=0", "--conntrack-tcp-timeout-established=0",
		"--conntrack-tcp-timeout-close-wait=0", "--oom-score-adj=0", "--iptables-min-sync-period=200ms")
	s.start(bin("coredns"), "-conf="+etc+"/Corefile")
	s.start(tools.LocalPath.Path("local-path-provisioner"), "start", as("super-admin"),
		"--config="+etc+"/volumes.json", "--namespace=kube-system",
		"--service-account-name=default", "--configmap-name="+volumeScripts,
		"--helper-pod-file="+etc+"/helper.yaml", "--helper-image="+Registry+"/"+images.Shell)
	err = kube.Poll(ctx, 2*time.Minute, func(ctx context.Context) error { return nodeReady(ctx, client, started) })
	if err != nil {
		return err
	}
	report(statusReady)
	// Packing the images has left garbage, and this process does too little to collect it.
	debug.FreeOSMemory()
	return nil
}

func certificates(ctx context.Context, kubeadm string) error {
	if exists(pki) {
		return nil
	}
	if err := os.RemoveAll(pki + ".new"); err != nil {
		return err
	}
	for _, phase := range [][]string{{"certs", "all"}, {"kubeconfig", "all", "--kubeconfig-dir=" + pki + ".new"}} {
		args := append([]string{"init", "phase", "--config=" + etc + "/kubeadm.yaml"}, phase...)
		if err := run.Do(ctx, kubeadm, args...); err != nil {
			return err
		}
	}
	return os.Rename(pki+".new", pki)
}

func apiServerFlags() []string {
	return []string{
		"--etcd-servers=" + etcdURL, "--advertise-address=" + Address,
		"--service-cluster-ip-range=" + serviceRange,
		"--authorization-mode=Node,RBAC", "--enable-admission-plugins=NodeRestriction", "--allow-privileged",
		"--endpoint-reconciler-type=master-count",
		"--client-ca-file=" + pki + "/ca.crt", "--tls-cert-file=" + pki + "/apiserver.crt",
		"--tls-private-key-file=" + pki + "/apiserver.key",
		"--kubelet-client-certificate=" + pki + "/apiserver-kubelet-client.crt",
		"--kubelet-client-key=" + pki + "/apiserver-kubelet-client.key",
		"--kubelet-preferred-address-types=InternalIP",
		"--service-account-issuer=https://kubernetes.default.svc.cluster.local",
		"--service-account-key-file=" + pki + "/sa.pub", "--service-account-signing-key-file=" + pki + "/sa.key",
		"--enable-priority-and-fairness=false", "--profiling=false",
		// Decoded definitions would be the largest part of the heap, and few clients read them.
		"--watch-cache-sizes=customresourcedefinitions.apiextensions.k8s.io#0," +
			"managedresourcedefinitions.apiextensions.crossplane.io#0",
		// The first serves only priority and fairness, and the second saves nothing on one machine.
		"--feature-gates=SizeBasedListCostEstimate=false,APIResponseCompression=false",
	}
}
