package main

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
)

type order struct {
	ID   string `json:"id"`
	Item string `json:"item"`
}

func (s service) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("PUT /orders/{id}", func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<20))
		if err == nil {
			_, err = s.s3.PutObject(r.Context(), &s3.PutObjectInput{
				Bucket: new(os.Getenv("UPLOADS_BUCKET_NAME")), Key: new("new/" + r.PathValue("id")), Body: bytes.NewReader(body),
			})
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.WriteHeader(http.StatusAccepted)
	})
	mux.HandleFunc("GET /orders/{id}", func(w http.ResponseWriter, r *http.Request) {
		o := order{ID: r.PathValue("id")}
		err := s.db.QueryRowContext(r.Context(), "SELECT item FROM orders WHERE id = $1", o.ID).Scan(&o.Item)
		if err == nil {
			w.Header().Set("Content-Type", "application/json")
			err = json.NewEncoder(w).Encode(o)
		}
		if errors.Is(err, sql.ErrNoRows) {
			http.NotFound(w, r)
		} else if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
	return mux
}

// consume deletes each message that it has handled. One that fails comes back, until SQS moves it to the dead-letter queue.
func (s service) consume(ctx context.Context) {
	queue := new(os.Getenv("INCOMING_QUEUE_URL"))
	for {
		received, err := s.sqs.ReceiveMessage(ctx, &sqs.ReceiveMessageInput{QueueUrl: queue, WaitTimeSeconds: 10, VisibilityTimeout: 5})
		if ctx.Err() != nil {
			return
		} else if err != nil {
			log.Print(err)
			time.Sleep(time.Second)
			continue
		}
		for _, message := range received.Messages {
			err := s.handle(ctx, *message.Body)
			if err == nil {
				_, err = s.sqs.DeleteMessage(ctx, &sqs.DeleteMessageInput{QueueUrl: queue, ReceiptHandle: message.ReceiptHandle})
			}
			if err != nil {
				log.Print(err)
			}
		}
	}
}

// handle takes a notification from S3. The test message that S3 sends first has no records.
func (s service) handle(ctx context.Context, body string) error {
	var notification struct {
		Records []struct {
			S3 struct{ Object struct{ Key string } }
		}
	}
	if err := json.Unmarshal([]byte(body), &notification); err != nil {
		return err
	}
	for _, record := range notification.Records {
		key, err := url.QueryUnescape(record.S3.Object.Key)
		if err == nil {
			err = s.store(ctx, key)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

func (s service) store(ctx context.Context, key string) error {
	file, err := s.s3.GetObject(ctx, &s3.GetObjectInput{Bucket: new(os.Getenv("UPLOADS_BUCKET_NAME")), Key: &key})
	if err != nil {
		return err
	}
	defer file.Body.Close()
	var o order
	if err := json.NewDecoder(file.Body).Decode(&o); err != nil {
		return err
	}
	o.ID = strings.TrimPrefix(key, "new/")
	if _, err := s.db.ExecContext(ctx, "INSERT INTO orders VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET item = $2", o.ID, o.Item); err != nil {
		return err
	}
	_, err = s.sns.Publish(ctx, &sns.PublishInput{TopicArn: new(os.Getenv("EVENTS_TOPIC_ARN")), Message: new("ordered " + o.ID)})
	return err
}
