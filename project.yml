title: "spacy-docre"
description: >
  Trains, evaluates, compiles and packages the bundled model. Name the folder that holds DocRED
  and Re-DocRED: `spacy project run train . --vars.data FOLDER`. See docs/training.md.

vars:
  data: "assets"
  # Within that folder. The files may be gzipped or plain.
  docred_train: "docred/train_annotated.json.gz"
  redocred_dev: "redocred/dev_revised.json.gz"
  redocred_test: "redocred/test_revised_even.json.gz"
  name: "en_docred"
  parser: "en_core_web_sm"
  dev_size: 100
  steps: 8500
  refine_steps: 1730
  gpu_id: -1

directories: ["corpus", "training", "metrics", "packages"]

workflows:
  train: [convert-docred, convert-redocred, mix, fit, average, relabel, refine]
  all: [convert-docred, convert-redocred, mix, fit, average, relabel, refine, compile, evaluate, package]

commands:
  - name: "convert-docred"
    help: "Convert DocRED's training set, with a parse for the word graph."
    script:
      - 'python -m spacy_docre convert "${vars.data}/${vars.docred_train}" corpus/docred.spacy --parser ${vars.parser}'
    deps: ["${vars.data}/${vars.docred_train}"]
    outputs: ["corpus/docred.spacy"]

  - name: "convert-redocred"
    help: "Convert Re-DocRED's dev set in the same way."
    script:
      - 'python -m spacy_docre convert "${vars.data}/${vars.redocred_dev}" corpus/redocred_dev.spacy --parser ${vars.parser}'
    deps: ["${vars.data}/${vars.redocred_dev}"]
    outputs: ["corpus/redocred_dev.spacy"]

  - name: "mix"
    help: "Set dev documents aside, and complete DocRED's labels with rules mined from Re-DocRED."
    script:
      - "python -m spacy_docre.training mix corpus/docred.spacy corpus/redocred_dev.spacy corpus --dev-size ${vars.dev_size}"
    deps: ["corpus/docred.spacy", "corpus/redocred_dev.spacy"]
    outputs: ["corpus/train.spacy", "corpus/dev.spacy"]

  - name: "fit"
    help: "Train. Run again after a stop to go on from the last checkpoint."
    script:
      - "python -m spacy_docre check corpus/train.spacy corpus/dev.spacy"
      - "python -m spacy_docre.training plan configs/${vars.name}.cfg training/${vars.name} --train corpus/train.spacy --dev corpus/dev.spacy --steps ${vars.steps}"
      - "python -m spacy train training/${vars.name}/run.cfg --output training/${vars.name} --gpu-id ${vars.gpu_id}"
    deps: ["configs/${vars.name}.cfg", "corpus/train.spacy", "corpus/dev.spacy"]
    outputs: ["training/${vars.name}/model-last"]

  - name: "average"
    help: "Average the run's snapshots with its last model."
    script:
      - "python -m spacy_docre.training average training/${vars.name} training/${vars.name}-averaged"
    deps: ["training/${vars.name}/model-last"]
    outputs: ["training/${vars.name}-averaged"]

  - name: "relabel"
    help: "Have the averaged model fill in missing labels, and add excerpts of the documents."
    script:
      - "python -m spacy_docre.training relabel training/${vars.name}-averaged corpus/train.spacy corpus/refine.spacy"
    deps: ["training/${vars.name}-averaged", "corpus/train.spacy"]
    outputs: ["corpus/refine.spacy"]

  - name: "refine"
    help: "Train the averaged model on that corpus. It too goes on after a stop."
    script:
      - "python -m spacy_docre.training plan configs/${vars.name}.cfg training/${vars.name}-refined --train corpus/refine.spacy --dev corpus/dev.spacy --steps ${vars.refine_steps} --start training/${vars.name}-averaged --rate-scale 0.3"
      - "python -m spacy train training/${vars.name}-refined/run.cfg --output training/${vars.name}-refined --gpu-id ${vars.gpu_id}"
    deps: ["training/${vars.name}-averaged", "corpus/refine.spacy"]
    outputs: ["training/${vars.name}-refined/model-last"]

  - name: "compile"
    help: "Add the int8 form, store the weights as fp16, and tune the threshold on dev."
    script:
      - "python -m spacy_docre compile training/${vars.name}-refined/model-last training/${vars.name}-compiled --half --dev corpus/dev.spacy"
    deps: ["training/${vars.name}-refined/model-last", "corpus/dev.spacy"]
    outputs: ["training/${vars.name}-compiled"]
    no_skip: true

  - name: "evaluate"
    help: "Score the compiled pipeline on the test documents."
    script:
      - 'python -m spacy_docre convert "${vars.data}/${vars.redocred_test}" corpus/test.spacy'
      - "python -m spacy_docre evaluate corpus/test.spacy --model training/${vars.name}-compiled --train corpus/train.spacy -o metrics/${vars.name}.json"
    deps: ["training/${vars.name}-compiled", "${vars.data}/${vars.redocred_test}"]
    outputs: ["metrics/${vars.name}.json"]
    no_skip: true

  - name: "package"
    help: "Build an installable spaCy pipeline from the compiled one."
    script:
      - "python -m spacy package training/${vars.name}-compiled packages --name docre --version 0.1.0 --build wheel --force"
    deps: ["training/${vars.name}-compiled"]
    no_skip: true

  - name: "bundle"
    help: "Make the compiled model the one that ships in components/."
    script:
      - "python -m spacy_docre.training bundle training/${vars.name}-compiled components/${vars.name}"
    deps: ["training/${vars.name}-compiled"]
    no_skip: true
