plugin: zip.so
schema: juiz.problems.zip.v1.ZipService
comparison: lines
