package kit

import (
	"bufio"
	"context"
	"crypto/tls"
	"database/sql"
	"fmt"
	"net/url"
	"strings"

	_ "github.com/lib/pq" // the driver
	"k8s.io/client-go/util/cert"
)

// Query runs SQL as a user of the database of the entry "db", at the address and with the TLS of its URL.
func Query(ctx context.Context, env map[string]string, user, password, statement string) (string, error) {
	address, err := url.Parse(env["DB_DB_URL"])
	if err != nil {
		return "", err
	}
	address.User = url.UserPassword(user, password)
	return QueryAt(ctx, address.String(), statement)
}

// QueryAt runs SQL at a URL, on a connection of its own, and returns the first value.
func QueryAt(ctx context.Context, address, statement string) (value string, _ error) {
	db, err := sql.Open("postgres", address)
	if err != nil {
		return "", err
	}
	defer db.Close()
	err = db.QueryRowContext(ctx, statement).Scan(&value)
	return value, err
}

// Ask logs in to the cache of the entry "cache" over TLS, sends a command, and returns an answer of one line.
func Ask(ctx context.Context, env map[string]string, password, command string) (string, error) {
	address, err := url.Parse(env["CACHE_CACHE_URL"])
	if err != nil {
		return "", err
	}
	roots, err := cert.NewPool(env["CACHE_CACHE_CA_FILE"])
	if err != nil {
		return "", err
	}
	dialer := tls.Dialer{Config: &tls.Config{RootCAs: roots}}
	connection, err := dialer.DialContext(ctx, "tcp", address.Host)
	if err != nil {
		return "", err
	}
	defer connection.Close()
	fmt.Fprintf(connection, "AUTH %s\r\n%s\r\n", password, command)
	answers := bufio.NewReader(connection)
	if answer, err := answers.ReadString('\n'); answer != "+OK\r\n" {
		return "", fmt.Errorf("the cache answers %q: %w", answer, err)
	}
	answer, err := answers.ReadString('\n')
	return strings.TrimSpace(answer), err
}

// Servers are the entries that Query and Ask use.
const Servers = "db: {engine: postgres, access: readwrite}, cache: {engine: redis, access: readwrite}"
