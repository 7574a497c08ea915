/* The viewer's page before and after its data, each followed by a NUL. embed-viewer.cmake writes
 * them; both are empty when the layout library was not installed. */
#ifndef LINEAGE_PAGE_H
#define LINEAGE_PAGE_H

extern const unsigned char page_head[];
extern const unsigned char page_tail[];

#endif
