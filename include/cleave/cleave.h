// The whole API of libcleave. <cleave/io.h> adds that of libcleave-io.
#ifndef CLEAVE_CLEAVE_H
#define CLEAVE_CLEAVE_H

#include <cleave/base.h>
#include <cleave/cells.h>
#include <cleave/draw.h>
#include <cleave/level.h>
#include <cleave/light.h>
#include <cleave/material.h>
#include <cleave/order.h>
#include <cleave/scene.h>
#include <cleave/solid.h>
#include <cleave/source.h>
#include <cleave/store.h>
#include <cleave/trace.h>
#include <cleave/tree.h>
#include <cleave/walk.h>
#include <cleave/way.h>

#endif
