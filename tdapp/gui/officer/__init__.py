"""The ratings officer's dialogs: previews of corrections, the audit trail, the rules and the order of tournaments."""
