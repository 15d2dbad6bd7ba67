"""The small published parts that a computer is made of. All are still until a glider comes.

Each is drawn, as a circuit's parts are, for a glider that heads south-east and passes (0, 0) at
generation 0. The three large ones begin with Tanner Jacobi's syringe, which makes the glider a
Herschel.
"""

from engine.circuits.parts import LEFT, RIGHT, Part, Stream

_BACK = 2

GLIDER = Part("bo$2bo$3o!", (-1, -1), 1)
BLOCK = Part("2o$2o!", (-1, -1), 1)

# One glider goes on. The other goes back, along a lane that gliders from elsewhere may share.
SPLITTER = Part(
    "7bo$7b3o$10bo$9bobo$9bobo$10bo5$25b2o$25b2o4$5b2o$4bobo$4bo$3b2o7b2o$12b2o2$20b2obo$20b2ob3o"
    "$26bo$20b2ob3o$19bo2b2o$18bobo$o16bobob2obo$3o15bo2bob2o$3bo17bo$2b2o16b2o$17bobo2b2o$17b2o2"
    "bo2bo$22b2o3$23b2o$23bo$21bobo$21b2o11$7b2o$7b2o!",
    (-12, -14),
    1,
    (Stream(0, -6, 16, 101), Stream(_BACK, -5, 43, 103)),
)
# A reflector that reaches the lanes which a Snark cannot: those of the other colour.
COLOUR_CHANGER = Part(
    "10bo$10b3o$13bo$12bobo$12bobo$13bo5$28b2o$28b2o4$8b2o$7bobo$7bo$6b2o7b2o$15b2o2$23b2obo$23b2"
    "ob3o$29bo$23b2ob3o$22bo2b2o$21bobo$3bo16bobob2obo$3b3o15bo2bob2o$6bo17bo$5b2o16b2o$20bobo2b2"
    "o$20b2o2bo2bo$25b2o4$2o$bo$bobo$2b2o4$15b2o$15bo$16b3o$18bo$7b2o3b2o$8bo3bo$5b3o5b3o$5bo9bo!",
    (-15, -14),
    1,
    (Stream(RIGHT, 1, 21, 101),),
)
# Dave Buckingham's F117 conduit and Brice Due's demultiplexer. A glider *arms* it with a boat.
LATCH = Part(
    "67b2o$52bo15bo$50b3o15bobo$37bo11bo19b2o$37b3o9b2o$40bo$27b2o10b2o$28bo$28bobo$18bo10b2o57b2"
    "o$16b3o33b2o34bobo$15bo36b2o36bo$15b2o67b2o4b2o$2o82bobo$bo84bo$bob2o81b2o$2bo2bo$3b2o$18b2o"
    "41b2o$18b2o23b2o15bobo$43bo16bo$44b3o12b2o$46bo$27bo3b2o$26bobo3bo$25bobo3bo$21b2obobo3bo$21"
    "b2obo2b4obo$25bobo3bobo$21b2ob2o2bo2bobo$22bobo2b2o3bo$10b2o10bobo$10b2o11bo!",
    (-14, -17),
    1,
)
BOAT = Part("2o$obo$bo!", (68, -13), 1)
# Two lanes cross an empty latch. The boat turns a glider on the first, and stops one on the
# second. Either way the boat is gone.
READING, SWEEPING = Stream(RIGHT, 70, -13), Stream(LEFT, 70, -13)
TURNED = Stream(RIGHT, -39, 33, 158)  # by the boat, from READING
