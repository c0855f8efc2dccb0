package node

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube"
)

const volumeScripts = "local-path-config"

// prepare readies the API for the node's controllers.
func prepare(ctx context.Context, client *kube.Client) error {
	if err := client.Discovery().RESTClient().Get().AbsPath("/readyz").Do(ctx).Error(); err != nil {
		return err
	}
	_, err := client.CoreV1().ConfigMaps(metav1.NamespaceSystem).Create(ctx, &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Name: volumeScripts},
		Data:       map[string]string{"setup": `mkdir -m 0777 -p "$VOL_DIR"`, "teardown": `rm -rf "$VOL_DIR"`},
	}, metav1.CreateOptions{})
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return err
	}
	_, err = client.StorageV1().StorageClasses().Create(ctx, &storagev1.StorageClass{
		ObjectMeta: metav1.ObjectMeta{
			Name: "local-path", Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"},
		},
		Provisioner: "rancher.io/local-path", VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer),
	}, metav1.CreateOptions{})
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return err
	}
	_, err = client.RbacV1().ClusterRoleBindings().Create(ctx, &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: "kube-apiserver-kubelet-client"},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "system:kubelet-api-admin"},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: "kube-apiserver-kubelet-client"}},
	}, metav1.CreateOptions{})
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return err
	}
	return nil
}

// describeKinds has the API server build its OpenAPI document, which it does at the first request for it. On a busy
// machine that outlasts the 32 seconds that Pulumi's provider waits, and the provider does not ask again.
func describeKinds(ctx context.Context, client *kube.Client) error {
	// The server keeps each encoding apart, and this is the one that the provider asks for.
	const protobuf = "application/com.github.proto-openapi.spec.v2@v1.0+protobuf"
	return kube.Poll(ctx, 4*time.Minute, func(ctx context.Context) error {
		request := client.Discovery().RESTClient().Get().AbsPath("/openapi/v2")
		_, err := request.SetHeader("Accept", protobuf).SetHeader("Range", "bytes=0-0").DoRaw(ctx)
		return err
	})
}

// nodeReady holds once the kubelet of this boot has reported in.
func nodeReady(ctx context.Context, client *kube.Client, since time.Time) error {
	node, err := client.CoreV1().Nodes().Get(ctx, hostname, metav1.GetOptions{})
	if err != nil {
		return err
	}
	for _, c := range node.Status.Conditions {
		fresh := !c.LastHeartbeatTime.Time.Before(since.Truncate(time.Second))
		if c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue && fresh {
			return nil
		}
	}
	return errors.New("the node is not ready")
}
