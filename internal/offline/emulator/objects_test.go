package emulator_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func random(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func (s server) putInParts(t testing.TB, key string, data []byte, algorithm types.ChecksumAlgorithm) {
	upload, err := s.CreateMultipartUpload(t.Context(), &s3.CreateMultipartUploadInput{Bucket: new("files"), Key: &key, ChecksumAlgorithm: algorithm})
	require.NoError(t, err)
	var parts types.CompletedMultipartUpload
	for chunk := range slices.Chunk(data, 8<<20) {
		number := int32(len(parts.Parts) + 1)
		part, err := s.UploadPart(t.Context(), &s3.UploadPartInput{
			Bucket: new("files"), Key: &key, UploadId: upload.UploadId, PartNumber: &number, Body: bytes.NewReader(chunk), ChecksumAlgorithm: algorithm,
		})
		require.NoError(t, err)
		parts.Parts = append(parts.Parts, types.CompletedPart{ETag: part.ETag, PartNumber: &number})
	}
	_, err = s.CompleteMultipartUpload(t.Context(), &s3.CompleteMultipartUploadInput{
		Bucket: new("files"), Key: &key, UploadId: upload.UploadId, MultipartUpload: &parts,
	})
	require.NoError(t, err)
}

func (s server) has(t testing.TB, key string, want []byte) {
	object, err := s.GetObject(t.Context(), &s3.GetObjectInput{Bucket: new("files"), Key: &key, ChecksumMode: "ENABLED"})
	require.NoError(t, err)
	defer object.Body.Close()
	got, err := io.ReadAll(object.Body)
	require.NoError(t, err, key)
	assert.True(t, bytes.Equal(want, got), key)
}

func size(t testing.TB, pattern string) (total int64) {
	for _, file := range must(filepath.Glob(pattern))(t) {
		// A save may have removed it meanwhile.
		if info, err := os.Stat(file); err == nil {
			total += info.Size()
		}
	}
	return total
}

func TestAnObjectInPartsPassesItsChecksumAcrossARestartAndIsStoredOnce(t *testing.T) {
	dir, data := t.TempDir(), random(9<<20)
	algorithms := []types.ChecksumAlgorithm{"CRC32", "CRC32C", "CRC64NVME", "SHA256"}
	s := start(t, dir)
	for _, algorithm := range algorithms {
		s.putInParts(t, string(algorithm), data, algorithm)
		s.has(t, string(algorithm), data)
	}
	s.stop(t)
	assert.Less(t, size(t, dir+"/store"), int64(1<<20), "a save does not grow with the objects")
	assert.EqualValues(t, len(algorithms)*len(data), size(t, dir+"/objects/*"))

	s = start(t, dir)
	for _, algorithm := range algorithms {
		s.has(t, string(algorithm), data)
		_, err := s.DeleteObject(t.Context(), &s3.DeleteObjectInput{Bucket: new("files"), Key: new(string(algorithm))})
		require.NoError(t, err)
	}

	// Only the header says that it is too large, so the answer must come without the body being read.
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPut, s.url+"/files/huge", nil)
	require.NoError(t, err)
	request.Header.Set("X-Amz-Decoded-Content-Length", strconv.Itoa(513<<20))
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	assert.Regexp(t, "EntityTooLarge.*up to 512 MiB", string(answer))
	s.stop(t)
	assert.Zero(t, size(t, dir+"/objects/*"))
}

// format1 writes a store as the first release did: moto's own state, with every object inside.
const format1 = `
import os
from awslab_emulator import ACCOUNT, patches, store
patches.apply()
s3 = patches.s3_backends[ACCOUNT]["aws"]
s3.create_bucket("files", "us-east-1")
s3.put_object("files", "small", b"text")
upload = s3.create_multipart_upload("files", "parts", {"x-amz-checksum-algorithm": "CRC32"}, None, None, None, None, None)
etags = [(n, s3.upload_part("files", upload, n, b"x" * (5 << 20)).etag) for n in (1, 2)]
s3.complete_multipart_upload("files", upload, etags)
with open(os.environ["PERSIST_BASE_DIR"] + "/store", "wb") as file:
    file.write(b"awslab emulator store, format 1\n")
    store.Pickler(file).dump([(ACCOUNT, "aws", s3)])
`

func TestAStoreOfFormat1OpensWholeWithItsChecksumsRepaired(t *testing.T) {
	dir := t.TempDir()
	output, err := python(t, dir, "-c", format1).CombinedOutput()
	require.NoError(t, err, string(output))
	for range 2 {
		s := start(t, dir)
		s.has(t, "small", []byte("text"))
		s.has(t, "parts", bytes.Repeat([]byte("x"), 10<<20))
		s.stop(t)
	}
	assert.EqualValues(t, 10<<20, size(t, dir+"/objects/*"))
}

// BenchmarkALargeObject reports what writing and reading 200 MB adds to the emulator's peak memory, and
// the slowest of 100 small writes after that.
func BenchmarkALargeObject(b *testing.B) {
	data := random(200_000_000)
	for name, put := range map[string]func(server){
		"parts": func(s server) { s.putInParts(b, "large", data, "CRC32") },
		"whole": func(s server) {
			_, err := s.PutObject(b.Context(), &s3.PutObjectInput{Bucket: new("files"), Key: new("large"), Body: bytes.NewReader(data)})
			require.NoError(b, err)
		},
	} {
		b.Run(name, func(b *testing.B) {
			s := start(b, b.TempDir())
			before := s.megabytes(b, "VmRSS")
			for b.Loop() {
				put(s)
				s.has(b, "large", data)
			}
			var slowest time.Duration
			for range 100 {
				began := time.Now()
				_, err := s.PutObject(b.Context(), &s3.PutObjectInput{Bucket: new("files"), Key: new("small"), Body: bytes.NewReader(data[:9])})
				require.NoError(b, err)
				slowest = max(slowest, time.Since(began))
			}
			b.ReportMetric(s.megabytes(b, "VmHWM")-before, "peak-MB")
			b.ReportMetric(s.megabytes(b, "VmRSS")-before, "kept-MB")
			b.ReportMetric(float64(slowest.Milliseconds()), "slowest-write-ms")
			s.stop(b)
		})
	}
}

func TestABucketBlocksCustomerKeysUnlessItsRuleSaysOtherwise(t *testing.T) {
	s := start(t, t.TempDir())
	defer s.stop(t)
	for want, written := range map[types.EncryptionType]*types.BlockedEncryptionTypes{
		"SSE-C": nil, "NONE": {EncryptionType: []types.EncryptionType{"NONE"}},
	} {
		_, err := s.PutBucketEncryption(t.Context(), &s3.PutBucketEncryptionInput{
			Bucket: new("files"), ServerSideEncryptionConfiguration: &types.ServerSideEncryptionConfiguration{
				Rules: []types.ServerSideEncryptionRule{{
					ApplyServerSideEncryptionByDefault: &types.ServerSideEncryptionByDefault{SSEAlgorithm: "AES256"},
					BlockedEncryptionTypes:             written,
				}},
			},
		})
		require.NoError(t, err)
		got, err := s.GetBucketEncryption(t.Context(), &s3.GetBucketEncryptionInput{Bucket: new("files")})
		require.NoError(t, err)
		assert.Equal(t, []types.EncryptionType{want}, got.ServerSideEncryptionConfiguration.Rules[0].BlockedEncryptionTypes.EncryptionType)
	}
}

func TestAnObjectTakesAnyTagButAWSsOwn(t *testing.T) {
	s := start(t, t.TempDir())
	object := &s3.PutObjectInput{Bucket: new("files"), Key: new("tagged"), Tagging: new("awslab-prefix=prod&team=a")}
	must(s.PutObject(t.Context(), object))(t)
	assert.Len(t, must(s.GetObjectTagging(t.Context(), &s3.GetObjectTaggingInput{Bucket: object.Bucket, Key: object.Key}))(t).TagSet, 2)
	object.Tagging = new("awslab-prefix=prod&aws%3Aown=a")
	_, err := s.PutObject(t.Context(), object)
	assert.ErrorContains(t, err, "InvalidTag")
}
