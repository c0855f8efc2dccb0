name: embed
description: A program of your own, made of the components of awslab
runtime: go
