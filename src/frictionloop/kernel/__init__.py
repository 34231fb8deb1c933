"""What hooks and scans share. Start-up is most of a hook's cost, so these modules import almost nothing."""
