"""validate.py SCHEMA FILE...: fails unless each file meets the schema."""

import json
import sys

import jsonschema

schema, *documents = (json.load(open(path, encoding="utf-8")) for path in sys.argv[1:])
for document in documents:
    jsonschema.validate(document, schema, format_checker=jsonschema.FormatChecker())
print(len(documents), "valid")
