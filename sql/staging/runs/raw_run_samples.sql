-- One row per unused column of a run that has not named its column of answers, with the column's first cells.
select
    unnest(from_json(getvariable('raw_run_samples'), '[{
        "file_no": "integer", "name": "varchar", "cells": "varchar[]"
    }]'), max_depth := 2)
