"""Parts as RLE. All but the eater come with a glider on its way in."""

EATER = "2o$o$b3o$3bo!"
SNARK = (
    "2bo$obo$b2o4$22bo$20b3o$19bo$19b2o3$27b2o$28bo$28bob2o$20b2o4b3o2bo$20b2o3bo3b2o$25b4o$11b"
    "2o15bo$10bobo12b3o$10bo13bo$9b2o14b5o$29bo$27bo$27b2o!"
)
BUCKAROO = "2bo$obo$b2o$11bo$9bobo$8bobo$7bo2bo11b2o$8bobo11b2o$3b2o4bobo$2bobo6bo$2bo$b2o!"
SYRINGE = (
    "4bo$5bo$3b3o$18bo$16b3o$15bo$15b2o$2o$bo$bob2o$2bo2bo$3b2o$18b2o$18b2o4$27bo3b2o$26bobo3bo"
    "$25bobo3bo$21b2obobo3bo$21b2obo2b4obo$25bobo3bobo$21b2ob2o2bo2bobo$22bobo2b2o3bo$10b2o10bo"
    "bo$10b2o11bo!"
)
