package crossplane

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/internal/kube"
)

const releaseType = "kubernetes:helm.sh/v3:Release"

// ownerValue is a Helm value that the chart ignores. It marks the release as the stack's.
const ownerValue = "awslabOwner"

// refuseForeign fails if someone else has installed Crossplane, because two
// would both reconcile every package.
func refuseForeign(c *cluster.Cluster) cluster.Check {
	return func(ctx context.Context, client *cluster.Client) error {
		others := metav1.ListOptions{LabelSelector: "app=crossplane,!" + kube.PartLabel}
		found, err := client.AppsV1().Deployments("").List(ctx, others)
		if err != nil {
			return fmt.Errorf("cannot look for an existing Crossplane: %w", err)
		}
		if len(found.Items) > 0 {
			return fmt.Errorf("namespace %s has a Crossplane that awslab did not install; remove it, or use another cluster",
				found.Items[0].Namespace)
		}
		records, err := helmRecords(ctx, client)
		if err != nil {
			return err
		}
		const what = "Helm release " + Namespace + "/" + releaseName
		for _, record := range records {
			if err := c.RefuseForeign(what, ownerOf(c, record), c.Stored(releaseType, releaseName)); err != nil {
				return err
			}
		}
		return nil
	}
}

func helmRecords(ctx context.Context, client *cluster.Client) ([]corev1.Secret, error) {
	ofRelease := metav1.ListOptions{LabelSelector: "owner=helm,name=" + releaseName}
	records, err := client.CoreV1().Secrets(Namespace).List(ctx, ofRelease)
	if apierrors.IsForbidden(err) {
		return nil, fmt.Errorf("%w; even a preview reads Helm's records, which are Secrets: on EKS, "+
			"use AmazonEKSAdminViewPolicy rather than AmazonEKSViewPolicy", err)
	}
	if err != nil {
		return nil, err
	}
	return records.Items, nil
}

// ownerOf returns the owner in a Helm record's values, as annotations. A record that cannot be read has none.
func ownerOf(c *cluster.Cluster, record corev1.Secret) map[string]string {
	var release struct {
		Config struct {
			Owner  map[string]string `json:"awslabOwner"`
			Labels map[string]string `json:"customLabels"`
		} `json:"config"`
	}
	text, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(record.Data["release"])))
	if err != nil || json.NewDecoder(text).Decode(&release) != nil {
		return nil
	}
	if release.Config.Owner == nil && release.Config.Labels[kube.PartLabel] != "" {
		// The first release of awslab marked it only with this label.
		return map[string]string{kube.StackAnnotation: c.Owner()[kube.StackAnnotation]}
	}
	return release.Config.Owner
}

// clearInterrupted deletes the Helm records that a killed update left, which
// would block every later one. The objects stay, and Helm adopts them again.
// It runs only after refuseForeign has found every record to be this stack's.
func clearInterrupted(c *cluster.Cluster) cluster.Action {
	inState := c.Stored(releaseType, releaseName)
	return func(ctx context.Context, client *cluster.Client) error {
		records, err := helmRecords(ctx, client)
		if err != nil {
			return err
		}
		for _, record := range records {
			if inState && !strings.HasPrefix(record.Labels["status"], "pending") {
				continue
			}
			err := client.CoreV1().Secrets(Namespace).Delete(ctx, record.Name, metav1.DeleteOptions{})
			if kube.IgnoreNotFound(err) != nil {
				return err
			}
		}
		return nil
	}
}
