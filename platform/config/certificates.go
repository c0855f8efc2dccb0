package config

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"
)

// maxCertificates admits a region's bundle. Each database's Secret and three Compositions get a copy.
const maxCertificates = 32 << 10

// checkCertificates says why a text is not a bundle that every team may be given.
func checkCertificates(text string) error {
	if len(text) > maxCertificates {
		return errors.New("is longer than 32 KiB")
	}
	blocks := 0
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		blocks++
		if _, err := x509.ParseCertificate(block.Bytes); err != nil {
			return fmt.Errorf("has something other than a certificate in its block %d", blocks)
		}
	}
	// Decode skips a block that is damaged.
	if blocks == 0 || blocks != strings.Count(text, "-----BEGIN") {
		return errors.New("is not a list of whole PEM certificates")
	}
	return nil
}
