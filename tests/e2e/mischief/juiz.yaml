plugin: mischief.so
schema: juiz.tests.mischief.MischiefService
