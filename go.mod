module github.com/spukit/spukit

go 1.26
