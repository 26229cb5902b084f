// The whole of Cleave's API.
#ifndef CLEAVE_CLEAVE_H
#define CLEAVE_CLEAVE_H

#include <cleave/base.h>
#include <cleave/cells.h>
#include <cleave/order.h>
#include <cleave/scene.h>
#include <cleave/trace.h>
#include <cleave/tree.h>
#include <cleave/walk.h>

#endif
