// Package ocg sets up franz-go from the variables and files that the operator gives a pod.
package ocg

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"
)

// NewClient returns a client with the brokers' addresses, TLS and SASL, and then the given options.
func NewClient(extra ...kgo.Opt) (*kgo.Client, error) {
	options := []kgo.Opt{
		kgo.SeedBrokers(strings.Split(os.Getenv("OCG_BOOTSTRAP_SERVERS"), ",")...),
		// Without a logger, a background commit that fails would go unseen.
		kgo.WithLogger(kgo.BasicLogger(os.Stderr, kgo.LogLevelWarn, nil)),
	}
	protocol := os.Getenv("OCG_SECURITY_PROTOCOL")
	if strings.HasSuffix(protocol, "SSL") {
		config, err := tlsConfig()
		if err != nil {
			return nil, err
		}
		options = append(options, kgo.DialTLSConfig(config))
	}
	if strings.HasPrefix(protocol, "SASL") {
		mechanism, err := saslMechanism()
		if err != nil {
			return nil, err
		}
		options = append(options, kgo.SASL(mechanism))
	}
	return kgo.NewClient(append(options, extra...)...)
}

// Without OCG_TLS_CA_FILE, the system's roots are trusted.
func tlsConfig() (*tls.Config, error) {
	config := &tls.Config{}
	if file := os.Getenv("OCG_TLS_CA_FILE"); file != "" {
		authorities, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("%s holds no certificate", file)
		}
	}
	if file := os.Getenv("OCG_TLS_CERT_FILE"); file != "" {
		certificate, err := tls.LoadX509KeyPair(file, os.Getenv("OCG_TLS_KEY_FILE"))
		if err != nil {
			return nil, err
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	return config, nil
}

func saslMechanism() (sasl.Mechanism, error) {
	user := os.Getenv("OCG_SASL_USERNAME")
	password := os.Getenv("OCG_SASL_PASSWORD")
	switch name := os.Getenv("OCG_SASL_MECHANISM"); name {
	case "PLAIN":
		return plain.Auth{User: user, Pass: password}.AsMechanism(), nil
	case "SCRAM-SHA-256":
		return scram.Auth{User: user, Pass: password}.AsSha256Mechanism(), nil
	case "SCRAM-SHA-512":
		return scram.Auth{User: user, Pass: password}.AsSha512Mechanism(), nil
	default:
		return nil, fmt.Errorf("this example has no SASL mechanism %q: add it to saslMechanism", name)
	}
}
