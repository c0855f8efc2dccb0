# Kustomize would bring in Go's plugins, which awslab never loads. With them the linker can drop no unused code, and
# takes twice as long.
SMALL := kustomize_disable_go_plugin_support

# The disruptive tests and the benchmarks make labs of their own, on the embedded cluster.
TAGS := $(SMALL),live,disruptive,oracle

# The disruptive tests to run.
RUN := .

# golangci-lint's cache has absolute paths, so a second checkout would be given the first one's findings.
export GOLANGCI_LINT_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/golangci-lint$(CURDIR)

BIN := bin/awslab

# The compiler takes a fifth less time if it collects garbage less often. Its output, and so Go's cache, is the same.
COMPILER_MEMORY := GOGC=400 GOMEMLIMIT=3GiB

.PHONY: quickstart build verify format tidy lint vet test rules workflows test-live test-full test-oracle bench fields

## quickstart: builds bin/awslab, starts the lab, and proves examples/quickstart on it.
quickstart: build
	$(BIN) up
	$(BIN) test examples/quickstart

## build: builds bin/awslab. The go command fetches one module for each core, so they are fetched first.
build:
	@echo 'Compiling awslab. The first time that takes about five minutes on two cores, and later a few seconds.'
	GOMAXPROCS=16 go list -tags $(SMALL) -deps ./cmd/awslab > /dev/null
	$(COMPILER_MEMORY) go build -tags $(SMALL) -ldflags='-s -w' -o '$(BIN)' ./cmd/awslab

## verify: all that needs no cluster. It reports every step that fails.
verify:
	$(MAKE) --keep-going format tidy lint vet test rules workflows

format:
	golangci-lint fmt --diff

tidy:
	go mod tidy -diff

lint:
	GOGC=200 golangci-lint run

vet:
	$(COMPILER_MEMORY) go vet -tags $(TAGS) ./...

test:
	@echo 'Compiling and running the tests. Without `make quickstart` before it, the first time takes about ten minutes.'
	$(COMPILER_MEMORY) go test -tags $(SMALL) -timeout 30m ./...

rules:
	promtool test rules examples/monitoring/alerts_test.yml

workflows:
	actionlint

## test-live: needs `eval "$(awslab env)"`.
test-live:
	go test -tags $(SMALL),live -count=1 -timeout 45m -v ./tests ./examples/gotest

test-full:
	go test -tags $(SMALL),disruptive -count=1 -timeout 240m -v -run '$(RUN)' ./tests/disruptive

## test-oracle: holds the policy evaluator against another, which is under the AGPL and so stays out of the checkout.
ORACLE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/awslab/oracle
test-oracle:
	npm install --prefix "$(ORACLE)" --ignore-scripts --no-audit --no-fund --save-exact \
		$(addprefix @cloud-copilot/,iam-simulate@0.1.173 iam-policy@0.1.109 iam-utils@0.1.82 iam-data@0.21.202609261)
	NODE_PATH="$(ORACLE)/node_modules" go test -tags oracle -count=1 -v ./internal/iam/oracle

bench:
	go test -run '^$$' -bench . ./internal/check ./internal/check/plan ./internal/check/input
	go test -run '^$$' -bench 'AWrite|ALargeObject|AQueue' -benchtime 1x ./internal/offline/emulator
	go test -run '^$$' -bench ASmallCall -benchtime 10x ./internal/offline/emulator
	go test -tags $(SMALL),disruptive -run '^$$' -bench . -benchtime 1x -timeout 120m ./tests/disruptive

## fields: asks the Terraform provider what an edit of each field does. `awslab up --cluster embedded` fetches it.
fields:
	UPDATE=1 go test -count=1 -v -run TestTheTableOfFieldsIsCurrent ./internal/offline/provider/table
