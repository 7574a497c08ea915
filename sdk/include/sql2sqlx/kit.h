/* Helpers for writing stages. They are linked into each plugin and are no part of the ABI. */
#ifndef SQL2SQLX_KIT_H
#define SQL2SQLX_KIT_H

#include "plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

#include "kit/branches.h"
#include "kit/buffer.h"
#include "kit/encodings.h"
#include "kit/guards.h"
#include "kit/map.h"
#include "kit/memory.h"
#include "kit/messages.h"
#include "kit/nodes.h"
#include "kit/options.h"
#include "kit/patterns.h"
#include "kit/phrases.h"
#include "kit/pieces.h"
#include "kit/placeholders.h"
#include "kit/places.h"
#include "kit/platform.h"
#include "kit/process.h"
#include "kit/ranges.h"
#include "kit/records.h"
#include "kit/references.h"
#include "kit/run_dates.h"
#include "kit/tasks.h"
#include "kit/text.h"
#include "kit/values.h"
#include "kit/variables.h"
#include "kit/words.h"
#include "kit/yaml.h"

#ifdef __cplusplus
}
#endif

#endif
