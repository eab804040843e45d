"""Usage: python try_tensorflow.py bazel-bin/libtensorflow_operator.so"""

import os
import sys

import tensorflow as tf

softsign = tf.load_op_library(os.path.abspath(sys.argv[1])).example_softsign
x = tf.random.normal([100, 7])
for function in (softsign, tf.function(softsign)):
    tf.debugging.assert_near(function(x), tf.nn.softsign(x))
print("The same as TensorFlow's own, eagerly and in a tf.function.")
