# Published datasets, in the language of dataset.yaml, with these keys besides:
#   title      a later entry of the same title is another copy, and inherits from the first
#   recognise  patterns that must each match a file
#   named      what the dataset's folder is called, where its files look like any other's
#   samples    how many the whole dataset has
#   note       for the report

- title: M3FD
  recognise: [Vis/#####, Ir/#####, (Annotation/#####.xml|meta/instances_*.json), meta/train.txt]
  samples: 4200
  rgb: Vis/<name>
  aux: Ir/<name>
  labels: [Annotation/<name>.xml, meta/instances_*.json]
  classes: [People, Car, Bus, Lamp, Motorcycle, Truck]
  difficult: keep
  splits: {train: meta/train.txt, val: meta/val.txt, test: meta/test.txt}
  scenes: [meta/scenario.json, meta/<scene>_(train|val|test).txt]
  note: >-
    M3FD has no official split, and the lists in meta/ part neighbouring frames. If you have the split by scene, choose
    it in dataset.yaml with `splits: m3fd-zxSplit/<split>.txt`.
- title: M3FD
  recognise: [Vis/#####, Ir/#####, (Annotation/#####.xml|meta/instances_*.json), m3fd-zxSplit/train.txt]
  splits: m3fd-zxSplit/<split>.txt
- title: M3FD
  recognise: [Vis/#####, Ir/#####, Annotation/#####.xml]
  splits: none
  note: "M3FD has no official split. To make one, write `splits: {train: 0.8, test: 0.2}` in dataset.yaml."

- title: LLVIP
  recognise: [visible/(train|test)/######, infrared/(train|test)/######, Annotations/######.xml]
  samples: 15488
  rgb: visible/<split>/<name>
  aux: infrared/<split>/<name>
  labels: Annotations/<name>.xml
  classes: [person]
  difficult: keep
  # The first two of the six digits number the scene.
  sequence: 10000

- title: FLIR-Aligned
  recognise: [(align/|)JPEGImages/FLIR_#_(RGB|PreviewData)]
  samples: 5142
  rgb: (align/|)JPEGImages/<name>_RGB
  aux: (align/|)JPEGImages/<name>_PreviewData
  labels: (align/|)Annotations/<name>_PreviewData.xml
  skip: (align/|)AnnotatedImages
  classes: [person, car, bicycle]
  rename: {bike: bicycle}
  drop: [dog]
  difficult: keep
  # Papers test on the validation list.
  splits: {train: (align/|)align_train.txt, test: (align/|)align_validation.txt}
- title: FLIR-Aligned
  recognise: [images_thermal_*/data/FLIR_#_PreviewData, meta/thermal/flir_*.json]
  rgb: images_rgb_<split>/data/<name>_RGB
  aux: images_thermal_<split>/data/<name>_PreviewData
  labels: meta/thermal/flir_<split>.json
  splits: none
  scenes: meta/thermal/<scene>_flir_*.json

- title: KAIST
  recognise: [(images/|)set##/V###/(visible|lwir)/I#####, imageSets/(train|test)-all-#.txt]
  rgb: (images/|)<set>/<video>/visible/<name>
  aux: (images/|)<set>/<video>/lwir/<name>
  labels:
    - test-all/annotations(_KAIST_test_set|)/<set>_<video>_<name>.txt
    - annotations(-xml-new|)/<set>/<video>/<name>
  classes: [person]
  ignore: [people, cyclist, "person?", "person?a"]
  reasonable: {height: 55, occlusion: 1, margin: 5}
  difficult: keep
  clip: true
  # Every 20th frame is among every 4th, and that among every 2nd, so this is the longest list that is here.
  splits: {train: imageSets/train-all-(02|04|20).txt, test: imageSets/test-all-20.txt}
  scenes: {day: set0(0|1|2|6|7|8)/*/*, night: set(03|04|05|09|10|11)/*/*}
- title: KAIST
  recognise: [(images/|)set##/V###/(visible|lwir)/I#####]
  splits: {train: set0(0|1|2|3|4|5)/*/*, test: set(06|07|08|09|10|11)/*/*}
  note: KAIST's imageSets/ is not here, so every frame is used, where papers test on every 20th.

- title: VEDAI
  recognise: [Vehicules(1024|512)/#_(co|ir)]
  rgb: Vehicules(1024|512)/<name>_co
  aux: Vehicules(1024|512)/<name>_ir
  labels: [Annotations(1024|512)/<name>.txt, (Annotations1024/|Annotations512/|)annotation(1024|512)*.txt]
  skip: Annotations*/(fold|annotation)*.txt
  format: vedai
  classes: [car, pickup, camping car, truck, other, tractor, boat, van, plane]
  rename: {1: car, 2: truck, 4: tractor, 5: camping car, 7: motorcycle, 8: bus, 9: van, 10: other, 11: pickup, 23: boat, 31: plane}
  drop: [motorcycle, bus]
  scaleLabels: true
  clip: true
  splits: {train: (Annotations*/|)fold01.txt, test: (Annotations*/|)fold01test.txt}
  # Tiles of one photograph, not frames of a video.
  sequence: 1

- title: DroneVehicle
  recognise: [<split>/<split>imgr/#]
  samples: 28439
  rgb: <split>/<split>img/<name>
  aux: <split>/<split>imgr/<name>
  labels: <split>/<split>labelr/<name>.xml
  classes: [car, truck, bus, van, freight car]
  rename: {feright_car: freight car, feright car: freight car, feright: freight car, freight_car: freight car, truvk: truck}
  drop: ["*"]
  difficult: keep
  border: 100
  borderedSize: [840, 712]
  clip: true
  note: >-
    DroneVehicle labels each sensor separately, and the infrared image's are read by default. For the colour image's,
    write `labels: <split>/<split>label/<name>.xml` in dataset.yaml. A polygon gives the upright box around it.

# The saliency datasets come in the usual folders, which need no patterns. Depth polarity differs between their copies.
- {title: NJUD, named: NJUD|NJU2K|NJU2000|NJUD2K, samples: [1985, 2000, 2003]}
- {title: NLPR, named: NLPR, samples: 1000}
- {title: STERE, named: STERE|STEREO|STERE1000|STEREO1000|STEREO797, samples: [1000, 797]}
- {title: SIP, named: SIP, samples: 929}
- {title: SSD, named: SSD|SSD100, samples: 80}
- {title: SSD, recognise: [test_real/histrory#, depth_real/histrory#], rgb: test_real/<name>}
- {title: LFSD, named: LFSD, samples: 100}
- {title: DUT-RGBD, named: DUT-RGBD|DUT_RGBD|DUT-D|DUTLF-D|DUTLF-Depth, samples: 1200}
- {title: VT821, named: VT821, samples: 821}
- {title: VT1000, named: VT1000, samples: 1000}
- {title: VT5000, named: VT5000, samples: 5000}
- {title: DES, named: DES|RGBD135, samples: 135}
- title: DES
  recognise: [test_images/RGBD_data_#.jpg, test_images/RGBD_data_#.bmp]
  rgb: test_images/<name>.jpg
  depth: test_images/<name>.bmp
  masks: results/<name>_GT
  skip: results/*_JLDCF
