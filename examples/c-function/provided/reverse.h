/* Returns the text backwards, in memory that the caller frees. */
char *reversed(const char *text);
