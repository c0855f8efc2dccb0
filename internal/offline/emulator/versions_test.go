package emulator_test

import (
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// version is a delete marker if it has no body.
type version struct{ id, body string }

// bucket is one in the emulator, with a model of what S3 would have in it.
type bucket struct {
	server
	t      *testing.T
	name   *string
	status types.BucketVersioningStatus
	// keys has each key's versions, the newest first.
	keys map[string][]version
}

func (s server) newBucket(t *testing.T, name string) *bucket {
	_, err := s.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: &name})
	require.NoError(t, err)
	return &bucket{server: s, t: t, name: &name, keys: map[string][]version{}}
}

func (b *bucket) setVersioning(status types.BucketVersioningStatus) {
	_, err := b.PutBucketVersioning(b.t.Context(), &s3.PutBucketVersioningInput{
		Bucket: b.name, VersioningConfiguration: &types.VersioningConfiguration{Status: status},
	})
	require.NoError(b.t, err)
	b.status = status
}

func (b *bucket) forget(key, id string) {
	b.keys[key] = slices.DeleteFunc(b.keys[key], func(v version) bool { return v.id == id })
}

// add gives the model a new version, which has an id of its own only while versioning is enabled.
func (b *bucket) add(key string, id *string, body string) {
	added := version{"null", body}
	if b.status == "Enabled" {
		added.id = aws.ToString(id)
		require.NotContains(b.t, []string{"", "null"}, added.id)
	}
	b.forget(key, added.id)
	b.keys[key] = slices.Insert(b.keys[key], 0, added)
}

func (b *bucket) put(key, body string) {
	out, err := b.PutObject(b.t.Context(), &s3.PutObjectInput{Bucket: b.name, Key: &key, Body: strings.NewReader(body)})
	require.NoError(b.t, err)
	b.add(key, out.VersionId, body)
}

func (b *bucket) delete(key string) {
	out, err := b.DeleteObject(b.t.Context(), &s3.DeleteObjectInput{Bucket: b.name, Key: &key})
	require.NoError(b.t, err)
	require.Equal(b.t, b.status != "", aws.ToBool(out.DeleteMarker))
	if b.status == "" {
		b.forget(key, "null")
		return
	}
	b.add(key, out.VersionId, "")
}

func (b *bucket) deleteVersion(key string, v version) {
	out, err := b.DeleteObject(b.t.Context(), &s3.DeleteObjectInput{Bucket: b.name, Key: &key, VersionId: &v.id})
	require.NoError(b.t, err)
	require.Equal(b.t, v.body == "", aws.ToBool(out.DeleteMarker))
	b.forget(key, v.id)
}

// pages lists the versions, a few at a time.
func (b *bucket) pages(size int32, visit func(*s3.ListObjectVersionsOutput)) {
	pages := s3.NewListObjectVersionsPaginator(b.Client, &s3.ListObjectVersionsInput{Bucket: b.name, MaxKeys: &size})
	for pages.HasMorePages() {
		page, err := pages.NextPage(b.t.Context())
		require.NoError(b.t, err)
		visit(page)
	}
}

func (b *bucket) checkLists() {
	var want, got, wantCurrent, gotCurrent []string
	for _, key := range slices.Sorted(maps.Keys(b.keys)) {
		for i, v := range b.keys[key] {
			want = append(want, fmt.Sprintln(key, v.id, i == 0, len(v.body)))
			if i == 0 && v.body != "" {
				wantCurrent = append(wantCurrent, strings.SplitAfter(key, "/")[0])
			}
		}
	}
	b.pages(1, func(page *s3.ListObjectVersionsOutput) {
		for _, v := range page.Versions {
			got = append(got, fmt.Sprintln(*v.Key, *v.VersionId, *v.IsLatest, *v.Size))
		}
		for _, marker := range page.DeleteMarkers {
			got = append(got, fmt.Sprintln(*marker.Key, *marker.VersionId, *marker.IsLatest, 0))
		}
	})
	require.Equal(b.t, want, got)

	list, err := b.ListObjectsV2(b.t.Context(), &s3.ListObjectsV2Input{Bucket: b.name, Delimiter: new("/")})
	require.NoError(b.t, err)
	for _, object := range list.Contents {
		gotCurrent = append(gotCurrent, *object.Key)
	}
	for _, folder := range list.CommonPrefixes {
		gotCurrent = append(gotCurrent, *folder.Prefix)
	}
	require.ElementsMatch(b.t, wantCurrent, gotCurrent)
}

func (b *bucket) checkVersion(key string, v version) {
	_, headErr := b.HeadObject(b.t.Context(), &s3.HeadObjectInput{Bucket: b.name, Key: &key, VersionId: &v.id})
	object, err := b.GetObject(b.t.Context(), &s3.GetObjectInput{Bucket: b.name, Key: &key, VersionId: &v.id})
	if v.body == "" {
		require.ErrorContains(b.t, headErr, "MethodNotAllowed")
		require.ErrorContains(b.t, err, "MethodNotAllowed")
		return
	}
	require.NoError(b.t, headErr)
	require.NoError(b.t, err)
	defer object.Body.Close()
	body, err := io.ReadAll(object.Body)
	require.NoError(b.t, err)
	require.Equal(b.t, v.body, string(body))
}

// remove does as the provider does: it deletes each page of versions before it asks for the next.
func (b *bucket) remove(pageSize int32) {
	b.pages(pageSize, func(page *s3.ListObjectVersionsOutput) {
		var all types.Delete
		for _, v := range page.Versions {
			all.Objects = append(all.Objects, types.ObjectIdentifier{Key: v.Key, VersionId: v.VersionId})
		}
		for _, marker := range page.DeleteMarkers {
			all.Objects = append(all.Objects, types.ObjectIdentifier{Key: marker.Key, VersionId: marker.VersionId})
		}
		if len(all.Objects) == 0 {
			return
		}
		out, err := b.DeleteObjects(b.t.Context(), &s3.DeleteObjectsInput{Bucket: b.name, Delete: &all})
		require.NoError(b.t, err)
		assert.Len(b.t, out.Deleted, len(all.Objects))
	})
	_, err := b.DeleteBucket(b.t.Context(), &s3.DeleteBucketInput{Bucket: b.name})
	require.NoError(b.t, err)
}

func TestABucketWithADeleteMarkerCanBeRemovedAfterVersioningIsSuspended(t *testing.T) {
	s := start(t, t.TempDir())
	defer s.stop(t)
	b := s.newBucket(t, "suspended")
	b.setVersioning("Enabled")
	b.put("key", "text")
	b.delete("key")
	b.setVersioning("Suspended")
	b.remove(1000)
}

func TestVersionsFollowS3sRulesAndEveryBucketCanBeEmptied(t *testing.T) {
	s := start(t, t.TempDir())
	defer s.stop(t)
	keys := []string{"a", "b &+<c", "folder/d"}
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			b, dice := s.newBucket(t, fmt.Sprint("bucket-", seed)), rand.New(rand.NewPCG(seed, 0))
			for step := range 30 {
				key := keys[dice.IntN(len(keys))]
				switch roll := dice.IntN(10); {
				case roll < 4:
					b.put(key, strings.Repeat("x", step+1))
				case roll < 6:
					b.delete(key)
				case roll < 8 && b.status == "Enabled":
					b.setVersioning("Suspended")
				case roll < 8:
					b.setVersioning("Enabled")
				case len(b.keys[key]) > 0:
					b.deleteVersion(key, b.keys[key][dice.IntN(len(b.keys[key]))])
				}
				if step%10 == 9 {
					b.checkLists()
				}
			}
			for key, versions := range b.keys {
				for _, v := range versions {
					b.checkVersion(key, v)
				}
			}
			b.remove(1 + dice.Int32N(3))
		})
	}
}
