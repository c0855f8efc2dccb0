package kit

import (
	"bufio"
	"context"
	"database/sql"
	"fmt"
	"net"
	"net/url"
	"strings"

	_ "github.com/lib/pq" // the driver
)

// Query runs SQL in the database of the entry "db", on a connection of its own, and returns the first value.
func Query(ctx context.Context, env map[string]string, user, password, statement string) (value string, _ error) {
	address := url.URL{
		Scheme: "postgres", User: url.UserPassword(user, password), Host: net.JoinHostPort(env["DB_DB_HOST"], env["DB_DB_PORT"]),
		Path: env["DB_DB_NAME"], RawQuery: "sslmode=require",
	}
	db, err := sql.Open("postgres", address.String())
	if err != nil {
		return "", err
	}
	defer db.Close()
	err = db.QueryRowContext(ctx, statement).Scan(&value)
	return value, err
}

// Ask logs in to the cache of the entry "cache", sends a command, and returns an answer of one line.
func Ask(ctx context.Context, env map[string]string, password, command string) (string, error) {
	connection, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(env["CACHE_CACHE_HOST"], env["CACHE_CACHE_PORT"]))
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
